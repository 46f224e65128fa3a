/* What the judge must know of a module. The oracle's library defines __pest_rules. */
#ifndef __PEST_RULES_H
#define __PEST_RULES_H

enum __pest_form { __pest_whole_test, __pest_c_string, __pest_fields };

struct __pest_field {
    int real;
    long double low; /* of its type, or of the domain */
    long double high;
};

struct __pest_module_rules {
    enum __pest_form form;
    int field_count;
    const struct __pest_field* fields;
    int verify_replies;
    double absolute; /* the tolerance */
    double relative;
    double seconds;
    double slowdown; /* a variant may take this many times as long as the oracle */
};

#endif
