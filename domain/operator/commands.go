package operator

import "parlor/domain"

// Limits on analyst tokens.
const (
	// MaxAnalysts is the most tokens that are valid at one time.
	MaxAnalysts = 500
	// MaxLabelLength is the most characters in a token's label.
	MaxLabelLength = 80
)

// Open begins the stream. Send it at start-up, before matches can fill the engine's
// limit on open streams.
type Open struct{ domain.IsCommand }

// SetAdminToken stores the hash of the admin's token, replacing a lost one.
type SetAdminToken struct {
	domain.IsCommand
	Key domain.Key
}

// RetireAdminToken ends the stored token, if there is one.
type RetireAdminToken struct{ domain.IsCommand }

// IssueAnalystToken stores the hash of a new analyst token.
type IssueAnalystToken struct {
	domain.IsCommand
	Label string
	Key   domain.Key
}

// RevokeAnalystToken ends an analyst token.
type RevokeAnalystToken struct {
	domain.IsCommand
	ID string
}

// Decide implements domain.Aggregate. Every command needs Viewer.Admin.
func (g *Game) Decide(cmd domain.Command, env domain.Env) (domain.Decision, error) {
	if _, ok := cmd.(domain.Interrupted); ok {
		return domain.Decision{}, nil
	}
	if !env.By.Admin {
		return domain.Decision{}, domain.Refuse(domain.Forbidden, "api.operatorOnly")
	}
	switch cmd := cmd.(type) {
	case Open:
		if g.version > 0 {
			return domain.Decision{}, nil
		}
		return domain.Emit(&Opened{}), nil
	case SetAdminToken:
		if cmd.Key != "" && cmd.Key == g.admin {
			return domain.Decision{}, nil
		}
		if err := g.checkNew(cmd.Key); err != nil {
			return domain.Decision{}, err
		}
		return domain.Emit(&AdminTokenSet{Key: cmd.Key}), nil
	case RetireAdminToken:
		if g.admin == "" {
			return domain.Decision{}, nil
		}
		return domain.Emit(&AdminTokenRetired{}), nil
	case IssueAnalystToken:
		return g.issue(cmd, env)
	case RevokeAnalystToken:
		if g.revoked[cmd.ID] {
			return domain.Decision{}, nil
		}
		if !g.hasAnalyst(cmd.ID) {
			return domain.Decision{}, domain.Refuse(domain.NotFound, "api.noSuchAnalyst")
		}
		return domain.Emit(&AnalystTokenRevoked{ID: cmd.ID}), nil
	}
	return domain.Decision{}, domain.ErrWrongGame
}

func (g *Game) issue(cmd IssueAnalystToken, env domain.Env) (domain.Decision, error) {
	label, err := domain.RequiredLine("label", cmd.Label, MaxLabelLength)
	if err != nil {
		return domain.Decision{}, err
	}
	if err := g.checkNew(cmd.Key); err != nil {
		return domain.Decision{}, err
	}
	if len(g.analysts) >= MaxAnalysts {
		return domain.Decision{}, domain.Refuse(domain.Conflict, "api.tooManyAnalysts", "Most", MaxAnalysts)
	}
	return domain.Emit(&AnalystTokenIssued{ID: env.NewID(), Key: cmd.Key, Label: label}), nil
}

func (g *Game) checkNew(key domain.Key) error {
	if key == "" {
		return domain.BadField("token", "refusal.empty")
	}
	if key == g.admin || g.IsAnalyst([]domain.Key{key}) {
		return domain.Refuse(domain.Conflict, "api.tokenInUse")
	}
	return nil
}
