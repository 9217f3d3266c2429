"""The Textual client. Text from users is only ever shown as `Text`, never as markup."""
