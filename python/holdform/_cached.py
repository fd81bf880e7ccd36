"""A `cached_property` without a lock.

Before Python 3.12, the standard one has a lock that all instances share. A process that is forked
while another thread holds it would wait for it for ever.
"""

import functools
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from functools import cached_property as cached_property
else:

    class cached_property(functools.cached_property):
        def __get__(self, instance, owner=None):
            if instance is None:
                return self
            return vars(instance).setdefault(self.attrname, self.func(instance))
