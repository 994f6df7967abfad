//! For tests only: the scripted desktop, fixture applications and a client.
