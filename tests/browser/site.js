// Opens the pages of a contest's site, or of a packet.

import { dirname } from 'node:path';
import { pathToFileURL } from 'node:url';

import { useFiles } from './browser.js';

/** Gives a function that opens a front page. The test fails on any console error, or request beyond its folder. */
export function useSite() {
  return useFiles((url, path) => url.startsWith(`${pathToFileURL(dirname(path))}/`));
}
