package main

import (
	"maps"
	"math"
	"slices"

	"parlor/domain/undercover/words/lexicon"
)

const (
	// farFetched is the weight below which a sense is left out of the index.
	farFetched = lexicon.Full / 5
	// manyKinds is how many direct kinds make a sense a well-known category.
	manyKinds = 6
	// people is the topic whose later senses are mostly slang: cat, dog, rat.
	people = 18
)

// tangible reports a noun for an animal, artifact, body part, food, natural
// object, person, plant or substance.
func (s sense) tangible() bool {
	return slices.Contains([]int{5, 6, 8, 13, 17, people, 20, 27}, s.topic)
}

// likelihoods are the senses' counts, smoothed by rank: most senses were never
// met in the tagged texts, and then their order is all there is to go by.
func likelihoods(senses []sense) []float64 {
	thing := slices.ContainsFunc(senses, sense.tangible)
	common := slices.ContainsFunc(senses, func(s sense) bool { return !s.capital })
	all := make([]float64, len(senses))
	for i, s := range senses {
		guess := 2 / math.Pow(float64(s.rank), 1.25)
		if thing && s.part == lexicon.Noun && !s.tangible() {
			guess /= 2 // Lettuce is a vegetable before it is slang for money.
		}
		if common && s.capital {
			guess /= 8 // Delicious is hardly the name of an apple.
		}
		all[i] = float64(s.count) + guess
	}
	return all
}

func weigh(net *wordNet, lists scowl) map[string]lexicon.Word {
	words := map[string]lexicon.Word{}
	for key, senses := range net.senses {
		words[key] = weighWord(key, senses, lists)
	}
	bases := maps.Clone(words)
	for _, part := range []lexicon.Part{lexicon.Noun, lexicon.Verb} {
		for form, base := range net.irregular[part] {
			if from := bases[base]; from.Use[part] > 0 {
				words[form] = inherit(words[form], from, part)
			}
		}
	}
	return words
}

func weighWord(key string, senses []sense, lists scowl) lexicon.Word {
	w := lexicon.Word{Name: lists.names[key] || slices.ContainsFunc(senses, func(s sense) bool { return s.capital })}
	// Names are not faulted, so they need no senses.
	senses = slices.DeleteFunc(slices.Clone(senses), func(s sense) bool { return s.instance })
	likely := likelihoods(senses)
	var top, total [lexicon.Parts]float64
	for i, s := range senses {
		top[s.part] = max(top[s.part], likely[i])
		total[s.part] += likely[i]
	}
	for i, s := range senses {
		w.Use[s.part] = max(w.Use[s.part], 1, share(total[s.part], slices.Max(total[:])))
		// Players think of things first, but the tagged texts have few bears and
		// many burdens to bear.
		weight := share(likely[i], top[s.part])
		if s.tangible() && !s.capital && (s.topic != people || s.rank == 1) {
			w.Use[s.part] = max(w.Use[s.part], lexicon.Full/min(2*s.rank, 7))
			if s.rank <= 3 {
				weight = max(weight, share(1, 4))
			}
		}
		// A sense with many kinds, as "drink" has for beverages, comes to mind
		// as soon as one of them stands beside it.
		if s.part == lexicon.Noun && s.kinds >= manyKinds && s.rank <= 3 {
			weight = max(weight, lexicon.Full/3)
		}
		if weight >= farFetched {
			w.Senses = append(w.Senses, lexicon.Sense{Part: s.part, Weight: weight, Meaning: s.id})
		}
	}
	w.Obscure = !w.Name && obscure(key, senses, lists)
	return w
}

func share(part, whole float64) int { return int(math.Round(lexicon.Full * part / whole)) }

// obscure goes by SCOWL, because WordNet's counts miss everyday words. SCOWL's
// medium size holds both "sushi" and "perspicacious", so there a long word that
// is not a noun is taken to be bookish.
func obscure(key string, senses []sense, lists scowl) bool {
	const long = 9
	size := lists.phraseSize(key)
	bookish := len(key) >= long && !slices.ContainsFunc(senses, func(s sense) bool { return s.part == lexicon.Noun })
	if size <= obscureSize && lists.transparent(key) {
		return false
	}
	return size >= obscureSize || size >= mediumSize && bookish
}

// inherit gives an irregular form, such as "mice", the senses of its base.
func inherit(form, base lexicon.Word, part lexicon.Part) lexicon.Word {
	own := len(form.Senses) > 0
	form.Obscure = base.Obscure && !form.Name && (form.Obscure || !own)
	form.Use[part] = max(form.Use[part], base.Use[part])
	form.Senses = slices.Clone(form.Senses)
	for _, s := range base.Senses {
		if s.Part == part {
			if own {
				s.Weight /= 2
			}
			form.Senses = append(form.Senses, s)
		}
	}
	return form
}
