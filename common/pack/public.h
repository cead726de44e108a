/* The files of a pack that anyone may download: "assets/..." and "look.json".
 * They are counted apart from the pack, since a download may outlast it. */
#pragma once
#include "base/bytes.h"
#include "roomwire/store/v1/pack.pb-c.h"

typedef struct rw_public_files rw_public_files;

/* False if there is none. The path may be in any form of Unicode. */
bool rw_public_find(const rw_public_files *files, const char *path, rw_bytes *content);
/* All the files that they were taken from, which only an administrator may see. */
const RwStore__Pack *rw_public_bundle(const rw_public_files *files);
/* Returns `files`, which then last until a matching release. */
rw_public_files *rw_public_retain(rw_public_files *files);
/* Clears *files; harmless if it is NULL. */
void rw_public_release(rw_public_files **files);
