import { expect, test } from "vitest";
import { backendWith } from "../fixtures";
import type { LibraryQuery } from "../types";
import { Library } from "./library.svelte";

test("more are read on demand, and a new search starts with one page", async () => {
  const asked: LibraryQuery[] = [];
  const backend = backendWith({
    library: (query) => {
      asked.push(query);
      return Promise.resolve({ found: [], more: true });
    },
  });
  const library = new Library(backend);
  await library.page.load();
  await library.more();
  library.words = " rope ";
  await library.page.load();
  expect(asked).toEqual([{ limit: 30 }, { limit: 60 }, { words: "rope", limit: 30 }]);
});
