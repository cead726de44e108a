/* Answers to ListGames and ListRooms. */
#pragma once
#include "core/client.h"

void rw_list_games(rw_client *client);
void rw_list_rooms(rw_client *client, const RwClient__ListRooms *request);
