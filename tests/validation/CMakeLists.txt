if(TARGET slosh-sim)
    slosh_pytest(analytic test_analytic.py LABELS slow)
endif()
