/* Content types, by the ending of a file's name. */
#pragma once

const char *rw_media_type(const char *path);
/* For a pack's file: never a type that a browser would take as a page, a script or a style sheet.
 * The exception is SVG, which must be sent with a policy that sandboxes it. */
const char *rw_media_type_inert(const char *path);
