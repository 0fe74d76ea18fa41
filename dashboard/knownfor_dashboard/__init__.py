"""The Streamlit dashboard. It presents what the engine returns, and holds no analysis."""
