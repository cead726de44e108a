#pragma once
#include "pack/json.h"
