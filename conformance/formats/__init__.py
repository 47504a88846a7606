"""All that is known of formats: the state that a prompt leaves, and how a reply is spelled."""
