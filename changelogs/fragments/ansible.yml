---
breaking_changes:
  - >-
    ``ansible-galaxy`` no longer brings ``cisco.ios`` and ``junipernetworks.junos`` with this collection. For IOS, add
    ``cisco.ios`` to your ``requirements.yml`` or execution environment. The libraries jxmlease and xmltodict, which only
    Juniper's own modules use, are no longer brought either.
minor_changes:
  - >-
    Junos needs no collection of Juniper's, so it works with ``ansible`` 14 and 15, which have none. Its
    ``ansible_network_os`` may be ``juniper.device.junos`` or ``junipernetworks.junos.junos``, whichever is installed.
    The INI inventory gives the former, unless ``junipernetworks.junos`` 11.0 or older is installed.
  - >-
    A missing collection stops only the switches that need it, and the error gives the command that installs it.
security_fixes:
  - >-
    With ``ansible.netcommon`` 8.5 or later and paramiko, an unknown host key was trusted. It is now refused, unless you
    set ``ANSIBLE_HOST_KEY_AUTO_ADD``. ``ansible_paramiko_proxy_command``, which was ignored there, works again.
