if(SLOSH_SERVER)
    slosh_pytest(analytic test_analytic.py LABELS slow)
endif()
