package match_test

import (
	"testing"

	"parlor/domain/match/matchtest"
)

var (
	host     = matchtest.Host
	admin    = matchtest.Admin
	stranger = matchtest.Stranger
	public   = matchtest.Public
)

func newFixture(t *testing.T) *matchtest.Fixture {
	t.Helper()
	return matchtest.New(t, matchtest.Rules)
}
