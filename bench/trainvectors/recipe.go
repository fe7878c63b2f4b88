package main

// recipe holds the settings of training.
type recipe struct {
	epochs, batch int
	run           int     // passages of one file that share a batch, as each other's hardest wrong answers
	sharpness     float32 // one over the softmax's temperature
	rate          float32 // Adagrad's

	// The chance that a sentence of each kind is asked in an epoch. A passage is asked once at most.
	ask [sentenceKinds]float32

	// Chances, for each example.
	reworded float32 // its question is put in the glossary's plain words
	self     float32 // a reworded question's original is part of the answer
	others   float32 // the passage's other sentences are part of the answer

	// Chances, for each word.
	reword, dropFromQuestion, dropFromAnswer float32
}

var shipped = recipe{
	epochs: 8, batch: 1024, run: 8, sharpness: 14, rate: 1.5,
	ask:      [...]float32{summary: 1, detail: 0.5, remark: 0.5, message: 0.2, paragraph: 0.3, meaning: 1},
	reworded: 0.5, self: 0.5, others: 0.5,
	reword: 0.5, dropFromQuestion: 0.1, dropFromAnswer: 0.15,
}
