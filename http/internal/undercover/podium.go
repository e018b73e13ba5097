package undercover

const (
	podiumSteps = 3
	// mostOnAStep is how many are drawn on one step. All are named.
	mostOnAStep = 4
)

// podiumStep has everyone with one score. Place counts from 1.
type podiumStep struct {
	Place   int
	Score   int
	Players group
}

// Drawn are those whose characters stand on the step.
func (p podiumStep) Drawn() group { return p.Players[:min(mostOnAStep, len(p.Players))] }

// Steps are the three highest scores above 0.
func (s scene) Steps() []podiumStep {
	var steps []podiumStep
	for _, p := range s.Ranking {
		if p.Score == 0 {
			break
		}
		if len(steps) == 0 || steps[len(steps)-1].Score != p.Score {
			steps = append(steps, podiumStep{Place: len(steps) + 1, Score: p.Score})
		}
		last := &steps[len(steps)-1]
		last.Players = append(last.Players, p)
	}
	return steps[:min(podiumSteps, len(steps))]
}
