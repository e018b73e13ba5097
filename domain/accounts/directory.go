package accounts

import (
	"strings"
	"time"

	"parlor/domain"
)

// Listing is what the admin may see of an account.
type Listing struct {
	ID        string    `json:"id"`
	Username  string    `json:"username"`
	CreatedAt time.Time `json:"createdAt"`
}

// Listings lists every account, in no order.
func (g *Game) Listings() []Listing {
	list := make([]Listing, 0, len(g.accounts))
	for _, a := range g.accounts {
		list = append(list, a.listing())
	}
	return list
}

func (a *account) listing() Listing {
	return Listing{ID: a.ID, Username: a.Username, CreatedAt: a.CreatedAt}
}

// sortKeySeparator parts the two halves of a sort key, and sorts before any letter.
const sortKeySeparator = "\x00"

func (a *account) sortKey() string { return domain.SearchKey(a.Username) + sortKeySeparator + a.ID }

// Found is a page of the accounts that a search finds, by username.
type Found struct {
	Listings []Listing
	// Total counts those of all pages.
	Total int
	// Last is the sort key that the next page comes after, or "" if there is none.
	Last string
}

// Search finds the accounts whose usernames contain a text, whatever its case or accents.
// It lists up to size of them, from after a sort key.
func (g *Game) Search(text, after string, size int) Found {
	text = domain.SearchKey(text)
	matches := func(key string) bool {
		name, _, _ := strings.Cut(key, sortKeySeparator)
		return strings.Contains(name, text)
	}
	found := Found{Listings: []Listing{}, Total: g.directory.Len()}
	if text != "" {
		g.directory.Scan(func(key string, _ *account) bool {
			if !matches(key) {
				found.Total--
			}
			return true
		})
	}
	var last string
	g.directory.Ascend(after, func(key string, a *account) bool {
		if key == after || !matches(key) {
			return true
		}
		if len(found.Listings) == size {
			found.Last = last
			return false
		}
		found.Listings = append(found.Listings, a.listing())
		last = key
		return true
	})
	return found
}
