why: Say here what it costs when the model gets this case wrong. # shown with every failure

# The record that the model is asked about.
$input

# A guess to start from: change it to the right answer for your case, and pin only the fields that decide.
$expect
