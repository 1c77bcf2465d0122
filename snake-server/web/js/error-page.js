/** The error page takes dropped files too. A replay that is no longer kept leads there. */

import { acceptDroppedFiles } from "./replay/open-files.js";

acceptDroppedFiles(false);
