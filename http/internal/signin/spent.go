package signin

import lru "github.com/hashicorp/golang-lru/v2"

// maxSpent is the most attempts that are remembered.
const maxSpent = 100_000

// spentSet is the latest attempts whose callback has come. Forgetting one is
// safe, as its cookie is gone and the provider takes each code once.
type spentSet struct{ nonces *lru.Cache[string, struct{}] }

func newSpentSet() spentSet {
	nonces, _ := lru.New[string, struct{}](maxSpent) // The size is valid.
	return spentSet{nonces: nonces}
}

// add reports whether a nonce is new.
func (s spentSet) add(nonce string) bool {
	known, _ := s.nonces.ContainsOrAdd(nonce, struct{}{})
	return !known
}
