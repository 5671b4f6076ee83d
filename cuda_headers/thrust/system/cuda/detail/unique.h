// Thrust's generic versions serve, which select.
#pragma once

#include <thrust/unique.h>
