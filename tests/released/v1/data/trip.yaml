start: Park
