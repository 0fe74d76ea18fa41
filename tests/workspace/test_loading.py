import pandas as pd


def test_names_and_descriptions_are_loaded_only_when_asked_for(workspace):
    workspace.import_data(pd.DataFrame({"account_id": ["b", "a"], "name": ["Bo", None], "description": [None, "Cook"]}))
    accounts = workspace.dataset("profiles").accounts
    assert accounts.names.fillna("?").tolist() == ["?", "Bo"]
    assert accounts.descriptions.fillna("?").tolist() == ["Cook", "?"]
    bare = workspace.dataset().accounts
    assert bare.names.isna().tolist() == bare.descriptions.isna().tolist() == [True, True]
