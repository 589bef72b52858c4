// All that depends on the kind of target. The one script from tasks/ that a page holds completes it.

const task = {
  title: name => name, // of an entry of the legend
  split: label => [label], // into the names that a label is made of
  join: names => names[0], // the inverse, which gives each label one spelling
  show: undefined, // a label, as an element
  showOther: answer => task.show(answer), // an answer that is no label: an earlier one, or a view's
  brief: undefined, // a node's prediction, for a row of a list
  verdict: undefined, // the same as a sentence
  choices: undefined, // the buttons that decide a node
  typing: () => null, // a field for any other answer
};
