//go:build !unix

package listen

import "math"

func descriptorLimit() int { return math.MaxInt32 }
