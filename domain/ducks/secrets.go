package ducks

import (
	"fmt"
	"slices"

	"parlor/domain"
)

func countSecrets(prizes []Prize) int {
	count := 0
	for _, p := range prizes {
		count += len(p.Secrets)
	}
	return count
}

// cleanSecrets allows one line for each, since the form has them as lines.
func cleanSecrets(field string, texts []string) ([]string, error) {
	var secrets []string
	for _, text := range texts {
		secret, err := domain.CleanLine(field, text, maxPrizeSecretLength)
		if err != nil {
			return nil, err
		}
		if secret == "" {
			return nil, domain.BadField(field, "refusal.emptySecret")
		}
		secrets = append(secrets, secret)
	}
	return secrets, nil
}

// checkSecrets makes sure that no winner goes without a secret, and that two get the
// same one only if the host means it. The prizes are in order of rank.
func checkSecrets(prizes []Prize) error {
	seen := map[string]bool{}
	previous := 0
	for _, p := range prizes {
		winners := p.Rank - previous
		previous = p.Rank
		field := fmt.Sprintf("prizes.%d.secret", p.Rank)
		if p.HasSecret && winners > 1 && !p.Shared {
			return domain.BadField(field, "api.secretNotShared", "Winners", winners)
		}
		if len(p.Secrets) > 0 && len(p.Secrets) < winners {
			return domain.BadField(field+"s", "refusal.tooFewSecrets", "Keys", len(p.Secrets), "Winners", winners)
		}
		for _, secret := range p.Secrets {
			if seen[secret] {
				return domain.BadField(field+"s", "refusal.secretTwice")
			}
			seen[secret] = true
		}
	}
	return nil
}

func clonePrizes(prizes []Prize) []Prize {
	clones := slices.Clone(prizes)
	for i := range clones {
		clones[i].Secrets = slices.Clone(clones[i].Secrets)
	}
	return clones
}

// secretAt returns the secret for one of a prize's winners, who are counted from 0.
func (p *Prize) secretAt(place int) string {
	if place < len(p.Secrets) {
		return p.Secrets[place]
	}
	return p.Secret
}

// SpareSecrets returns the secrets that are neither on offer nor bound to a winner, under
// their prizes' names. Only the host gets them, and only from the room's latest match.
func (g *Game) SpareSecrets(v domain.Viewer) []Prize {
	if !g.Identify(v).Host || g.Successor() != "" {
		return nil
	}
	return g.spareSecrets()
}

// spareSecrets has this match's own first, so that the oldest are lost beyond maxSecrets.
func (g *Game) spareSecrets() []Prize {
	var spare []Prize
	left := maxSecrets
	add := func(name string, secrets []string) {
		secrets = slices.Clone(secrets[:min(len(secrets), left)])
		left -= len(secrets)
		if len(secrets) > 0 {
			spare = append(spare, Prize{Rank: len(spare) + 1, Name: name, Secrets: secrets, SecretCount: len(secrets)})
		}
	}
	offered := map[string]bool{}
	for _, p := range g.prizes {
		offered[p.Secret] = true
		for _, secret := range p.Secrets {
			offered[secret] = true
		}
		// A match that gives nothing out hands its prizes on whole.
		if len(g.ranking) > 0 && !g.Rehearsal() {
			add(p.Name, p.Secrets[min(g.winners[p.Rank], len(p.Secrets)):])
		}
	}
	for _, p := range g.carried {
		add(p.Name, slices.DeleteFunc(slices.Clone(p.Secrets), func(secret string) bool { return secret == "" || offered[secret] }))
	}
	return spare
}
