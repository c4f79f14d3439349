---
switches:
  hosts:
    leaf-1:
    leaf-2:
    leaf-3:
