import { expect, test, vi } from "vitest";
import type { Backend } from "../backend";
import type { PersonaView } from "../types";
import { Portraits } from "./portraits.svelte";

const persona = (id: string, has_portrait: boolean) => ({ id, has_portrait }) as PersonaView;

test("a picture is fetched only when it is shown, and again only after its persona has gone", async () => {
  const personaPortrait = vi.fn(() => Promise.resolve(new ArrayBuffer(1)));
  const portraits = new Portraits({ personaPortrait } as unknown as Backend);
  const all = [persona("ada", true), persona("bea", true), persona("cy", false)];
  portraits.follow(all);
  await Promise.all(["ada", "ada", "cy", "gone", null].map((id) => portraits.want(id)));
  expect(personaPortrait.mock.calls).toEqual([["ada"]]);
  expect([portraits.of("ada"), portraits.of("bea")]).toEqual([expect.any(String), undefined]);

  portraits.follow([]);
  expect(portraits.of("ada")).toBeUndefined();
  portraits.follow(all);
  await portraits.want("ada");
  expect(personaPortrait).toHaveBeenCalledTimes(2);
});
