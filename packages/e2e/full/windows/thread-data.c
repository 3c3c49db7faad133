_Thread_local long long elsewhere[2] = {1, 20000};
