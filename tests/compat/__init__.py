"""What each release wrote, against today's programs. See docs/compatibility.md."""
