/** The browser's stores. Some deny them to a page in a frame, which then just forgets. */

function open(name: "localStorage" | "sessionStorage"): Record<string, string | undefined> {
  try {
    return window[name];
  } catch {
    return {};
  }
}

export const lasting = open("localStorage");
export const forThisTab = open("sessionStorage");
