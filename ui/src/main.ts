import "@fontsource-variable/inter/wght.css";
import "@fontsource-variable/literata/wght.css";
import "@fontsource-variable/literata/wght-italic.css";
import "./styles/theme.css";
import "./styles/base.css";
import "./styles/controls.css";
import { mount } from "svelte";
import App from "./App.svelte";
import { settings, start } from "./lib/app";

// The theme and the zoom come first, so that the page is never drawn without them.
void settings.load().then(() => {
  mount(App, { target: document.body });
  return start();
});
