package accounts

import (
	"time"

	"parlor/domain"
)

const byAdmin = "admin"

// ErrNoAccount is for the admin, who may know which usernames exist.
var ErrNoAccount = error(domain.NewRefusal(domain.NotFound, "username", "api.noSuchAccount"))

// Rename gives an account another username. Only the admin may send it.
type Rename struct {
	domain.IsCommand
	// Account, if it is set, outranks Username.
	Account  string
	Username string
	To       string
}

// Remove erases an account, as Delete does, and bars its identities from a members-only game.
// Only the admin may send it.
type Remove struct {
	domain.IsCommand
	Account string
}

// AccountRenamed changes a username. Its text is empty once the account is deleted.
type AccountRenamed struct {
	Account  string `json:"account"`
	Username string `json:"-"`
	By       string `json:"by"`
}

// EventType implements domain.Event.
func (*AccountRenamed) EventType() string { return "AccountRenamed" }

// Vault implements domain.Vaulted.
func (e *AccountRenamed) Vault() (subject string, fields map[string]*string) {
	return e.Account, map[string]*string{"username": &e.Username}
}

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
		list = append(list, Listing{ID: a.ID, Username: a.Username, CreatedAt: a.CreatedAt})
	}
	return list
}

// Find returns the account with an id or, if that is empty, with a username. It is nil if there is none.
func (g *Game) Find(id, username string) *Account {
	if id != "" {
		username = g.Username(id)
	}
	if username == "" {
		return nil
	}
	return g.Named(username)
}

func (g *Game) rename(cmd Rename, env domain.Env) ([]domain.Event, error) {
	if err := env.By.NeedAdmin(); err != nil {
		return nil, err
	}
	to, err := domain.CleanName("to", cmd.To)
	a := g.Find(cmd.Account, cmd.Username)
	holder := g.names[NameKey(to)]
	switch {
	case err != nil:
		return nil, err
	case a == nil && cmd.Account == "" && holder != nil && holder.formerName != "" && holder.formerName == NameKey(cmd.Username):
		return nil, nil // A repeat of the rename that has just been made.
	case a == nil:
		return nil, ErrNoAccount
	case a.Username == to:
		return nil, nil
	case g.taken(to, g.accounts[a.ID]):
		return nil, domain.NewRefusal(domain.Conflict, "to", "refusal.usernameTaken")
	}
	return []domain.Event{&AccountRenamed{Account: a.ID, Username: to, By: byAdmin}}, nil
}

func (g *Game) remove(cmd Remove, env domain.Env) ([]domain.Event, error) {
	if err := env.By.NeedAdmin(); err != nil {
		return nil, err
	}
	a := g.accounts[cmd.Account]
	if a == nil {
		return nil, nil
	}
	return append(g.barring(a.links, env), a.deletion(byAdmin)...), nil
}
