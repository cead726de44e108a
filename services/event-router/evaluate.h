#pragma once
#include "pack/evaluate.h"
