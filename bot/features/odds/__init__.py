"""Will he, and is it real?"""
