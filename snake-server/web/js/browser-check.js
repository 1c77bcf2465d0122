/**
 * Tells a browser that is too old for the other scripts so. This one is ECMAScript 5 and not a
 * module, so that any browser can run it.
 */

(function () {
  // A browser that claims to be one of these is taken at its word.
  var OLDEST = [
    { pattern: /Chrome\/(\d+)/, version: 100 },
    { pattern: /Firefox\/(\d+)/, version: 100 },
    { pattern: /Version\/(\d+).*Safari/, version: 15 },
  ];

  function claimsToBeOld() {
    var browser = OLDEST.filter(function (candidate) {
      return candidate.pattern.test(navigator.userAgent);
    })[0];
    var match = browser && browser.pattern.exec(navigator.userAgent);
    return !!browser && !!match && Number(match[1]) < browser.version;
  }

  // Every browser on iOS has Safari's engine, whatever it claims. Safari 15 added this property.
  var hasFeatures = typeof CSS !== "undefined" && CSS.supports("aspect-ratio", "1");
  if (hasFeatures && !claimsToBeOld()) return;

  var notice = document.createElement("p");
  notice.className = "old-browser";
  notice.setAttribute("role", "alert");
  notice.textContent =
    "This browser is too old for Snake Fest, so these pages may not work. " +
    "Use Safari 15, Chrome 100, Firefox 100 or a later version.";
  document.addEventListener("DOMContentLoaded", function () {
    document.body.insertBefore(notice, document.body.firstChild);
  });
})();
