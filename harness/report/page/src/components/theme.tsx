import { useLayoutEffect, useState } from "preact/hooks";
import { recall, remember } from "../storage";

/** The theme is the system's until the reader chooses one. */
export function ThemeButton() {
  const [theme, setTheme] = useState(
    () => recall("localStorage", "theme") ?? (matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light"),
  );
  useLayoutEffect(() => void document.documentElement.classList.toggle("dark", theme === "dark"), [theme]);
  const choose = (next: string) => {
    remember("localStorage", "theme", next);
    setTheme(next);
  };
  return (
    <button onClick={() => choose(theme === "dark" ? "light" : "dark")}>{theme === "dark" ? "Light" : "Dark"}</button>
  );
}
