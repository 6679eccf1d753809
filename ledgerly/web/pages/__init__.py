"""The console's pages: a module for each tab, and what they share. A form's POST redirects to a page with a notice."""
