// Runs before the page, and is written in ES5 so that any browser can read it.
// The versions are those of `build.target` in vite.config.ts.
(function () {
  // A WebAssembly module that declares a function type with a SIMD result.
  var SIMD = [0, 97, 115, 109, 1, 0, 0, 0, 1, 5, 1, 96, 0, 1, 123];

  // Each test is of the newest thing that the page needs from Safari, Chrome and Firefox in turn.
  var isNewEnough =
    window.WebAssembly &&
    WebAssembly.validate(new Uint8Array(SIMD)) &&
    CSS.supports("color", "color-mix(in srgb, red, blue)") &&
    CSS.supports("selector(:has(a))");
  if (isNewEnough) return;

  var notice = document.createElement("main");
  notice.style.cssText = "max-width: 36em; margin: 4em auto; padding: 0 1em; line-height: 1.5";
  function add(tag, text) {
    var line = notice.appendChild(document.createElement(tag));
    line.textContent = text;
    line.style.marginBottom = "0.75em";
  }
  add("h1", "Offchip cannot run in this browser");
  add("p", "The browser is too old, or WebAssembly is turned off in it.");
  add(
    "p",
    "Open this address in Chrome or Edge 111, Firefox 121, Safari 16.4, or a later version. " +
      "An iPhone or iPad needs iOS 16.4 or later."
  );
  document.body.replaceChild(notice, document.getElementById("root"));
})();
