package accounts

import "parlor/domain"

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

func (g *Game) rename(cmd Rename, env domain.Env) ([]domain.Event, error) {
	if err := env.By.NeedAdmin(); err != nil {
		return nil, err
	}
	to, err := domain.CleanName("to", cmd.To)
	if err != nil {
		return nil, err
	}
	a := g.Find(cmd.Account, cmd.Username)
	switch {
	case a == nil && cmd.Account == "" && g.wasRenamed(cmd.Username, to):
		return nil, nil // A repeat of the rename that has just been made.
	case a == nil:
		return nil, ErrNoAccount
	case a.Username == to:
		return nil, nil
	case g.nameTaken(to, g.accounts[a.ID]):
		return nil, domain.NewRefusal(domain.Conflict, "to", "refusal.usernameTaken")
	}
	return []domain.Event{&AccountRenamed{Account: a.ID, Username: to, By: byAdmin}}, nil
}

// wasRenamed reports whether the account that has a username had another just before.
func (g *Game) wasRenamed(from, to string) bool {
	a := g.names[NameKey(to)]
	return a != nil && a.formerName != "" && a.formerName == NameKey(from)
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
