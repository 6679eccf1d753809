"""What reaches across every store: erasure, export, retention, backups and the move to servers."""
