export const HOST_PROMPT = {
  title: "For the host",
  hint: "Open the console's link, which the server printed when it started.",
  label: "Link or secret",
};
