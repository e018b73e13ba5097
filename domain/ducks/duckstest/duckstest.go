// Package duckstest has what the tests of Ducks share across packages.
package duckstest

import (
	"fmt"

	"parlor/domain/ducks"
)

// SetPace is the command with a patch that is written as by fmt.Sprintf.
func SetPace(format string, values ...any) ducks.SetPace {
	return ducks.SetPace{Patch: fmt.Appendf(nil, format, values...)}
}
