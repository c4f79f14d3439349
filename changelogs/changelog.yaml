---
ancestor: null
releases:
  0.3.0:
    changes:
      breaking_changes:
        - "**Step 1. Pause scheduled runs, and upgrade every controller and Ironic's\
          \ driver together.** Use the command with\nwhich you `installed <docs/install.md>`__\
          \ it, and add ``--force`` if that is ``ansible-galaxy``.\n\n- *If several\
          \ people share* ``rackwire_journal_dir`` or ``rackwire_lock_dir``, make\
          \ both, and this month's journal\n  file, writable by their group.\n"
        - '**Step 1b. If you install with** ``ansible-galaxy``, it no longer brings
          ``cisco.ios`` and ``junipernetworks.junos`` with this collection. For IOS,
          add ``cisco.ios`` to your ``requirements.yml`` or execution environment.
          The libraries jxmlease and xmltodict, which only Juniper''s own modules
          use, are no longer brought either.'
        - "**Step 2. Add to the inventory.** A node's tenant is its ``lessee``, or\
          \ else its ``owner``.\n\n- *If your tenants share a VLAN,* list it in ``rackwire_shared_vlans``.\
          \ Otherwise running servers keep it, with a\n  warning, but no port gains\
          \ it. This includes the default VLAN, which a trunk without ``native_vlan``\
          \ has. Phase\n  networks and profiles need no entry.\n- *If nodes have a\
          \ lessee,* set ``rackwire_cleaning_network``. Without it they stay idle,\
          \ and are not cleaned.\n- *If a new switch's own chassis ID* is not in its\
          \ ``rackwire_switch_id``, add it. The warning is now an error.\n- *If an\
          \ IOS or EOS with a jumbo default has gateways,* give a network its ``mtu``\
          \ to keep jumbo frames. Without\n  one, its gateway is to have 1500.\n-\
          \ *On EVPN leaves,* give ``none`` in ``rackwire_vnis`` to a VLAN that is\
          \ to stay on its leaf. ``verify`` now\n  compares VNIs, also those that\
          \ we did not make, and may fail where it passed.\n- *If an OpenConfig device\
          \ has only a running datastore,* and keeps that over a reboot, set\n  ``rackwire_running_persists:\
          \ true``. A device with no known way to save is now refused.\n"
        - "**Step 3. Give the logins what they now need.** Each task has `a session\
          \ of its own <docs/sessions.md>`__, so a run\nmay log in to a switch more\
          \ than once.\n\n- *If you mix in the vendors' modules,* allow two sessions\
          \ at a time, and turn\n  ``ansible_network_single_user_mode`` off.\n- *If\
          \ AAA authorizes each command,* allow these:\n\n  - on NX-OS, and on IOS\
          \ without a lock, where runs now take turns: ``show users``,\n    ``show\
          \ running-config | include`` and ``[no] ip access-list``;\n  - on NX-OS:\
          \ ``show version``;\n  - on EOS: ``show session-config named``;\n  - on\
          \ an IOS that is a VTP server or client: ``show vlan``;\n  - on EVPN leaves:\
          \ `the reads that compare VNIs <docs/verify.md#what-the-switches-show>`__.\n"
        - '**Step 4. Run the playbook** ``check_switches``, **and mend what it names.**
          It changes nothing, and names each

          `trap <docs/switches.md#traps>`__ that now holds a node back.


          - *On IOS,* remove a voice VLAN from server ports.

          - *On legacy Junos,* take a trunk''s native VLAN out of its members.

          '
        - "**Step 5. Run** ``apply_switches --check --diff``, **and then apply it.**\
          \ That changes descriptions, since\n`markers <docs/formats.md#markers>`__\
          \ gain their tenant and deployment, and ``verify`` fails until then. Where\
          \ a\nrunning server would lose something, its node is held back, and the\
          \ error gives the flag that consents.\n\n- *If you have staged nodes* with\
          \ ``rackwire_phase``, stage them again first. Otherwise this run moves them\
          \ back.\n- *If you have quarantined nodes,* they stay shut. Run ``quarantine``\
          \ with them in ``rackwire_nodes`` all the same,\n  so that Ironic has the\
          \ record too, and a replaced switch does not bring them up.\n- *If you approve\
          \ plans,* take a new digest for one that was approved under 0.2.0.\n- *On\
          \ an MLAG or a vPC,* a VLAN that a run makes on one switch is now made on\
          \ the other too.\n- *On EOS,* a member under ``lacp fallback individual``\
          \ gets its bond's VLAN lines. To replace its own needs\n  consent.\n- *With\
          \ gateways,* to lower one's MTU, or to isolate its network, needs consent\
          \ while servers run on it.\n- *On a QFX5120,* an isolated network's gateway\
          \ on a VXLAN is refused, since that model cannot filter it.\n- *On an OpenConfig\
          \ device whose MTU counts only the payload,* ports are 14 bytes too large.\
          \ To lower them needs\n  ``rackwire_allow_loss`` once.\n- *If a server's\
          \ LLDP shows no capabilities,* its port is refused, unless it sends the\
          \ node's MAC or name, a\n  server's description, or only MACs.\n"
        - "**Step 6. Adapt your jobs, and start them again.** ``rackwire_max_resets``\
          \ is now 0 unless set, where it was 4.\n\n- *If a job is meant to change\
          \ running servers,* name them in ``rackwire_allow_loss``. That also goes\
          \ for ``undo``,\n  ``rackwire_adopt``, ``rackwire_phase`` and single operations.\
          \ A digest together with ``rackwire_max_resets``\n  works as before.\n-\
          \ *If a job passes blank extra variables,* they no longer hide the inventory's\
          \ values: to clear a list, give\n  ``[]``. A blank ``rackwire_approved_plan``\
          \ now approves nothing.\n- *In AWX,* copy the example's templates again,\
          \ and run ``configure.yml``. The old ``apply`` survey sends a blank\n  ``rackwire_approved_plan``,\
          \ and the old quarantine templates cannot reach Ironic's record.\n- *If\
          \ you slice jobs across a pair,* store the IDs of new bonds first: run ``update_ironic``\
          \ with\n  ``rackwire_fill_links=true``. A switch that cannot read its peer\
          \ no longer takes an ID on trust.\n- *If a limited verify writes metrics,*\
          \ give it a ``.prom`` file of its own. It no longer replaces one that has\
          \ the\n  whole fabric.\n- *If your own playbook* uses ``switch_config``\
          \ or ``switch_ports`` on several switches, `use the role instead\n  <roles/switches/README.md#in-your-own-playbook>`__.\
          \ Otherwise each switch acts alone, and a new half of an MLAG\n  or a vPC\
          \ that has no stored ID is refused, also for ``create_portchannel``. ``switch_ports``\
          \ now asks Ironic.\n"
        - "**Step 7. Know what else now takes more.** None of this needs doing today.\n\
          \n- *To lift a quarantine,* Ironic must answer, since a record there would\
          \ shut the node again. On a tenant's port,\n  ``enable_port`` needs Ironic\
          \ or a fresh export, to see that the tenant is the same.\n- *To import live\
          \ servers* that are in ``enroll`` or ``manageable``, name them in ``rackwire_nodes``.\n\
          - *To configure a node,* its network service must be enabled. Give ``rackwire_allow_restart``\
          \ to the first\n  ``apply_nodes`` of a node that has an interface up, and\
          \ to a change that drops what others have saved.\n"
      bugfixes:
        - "A run could cut off a running server:\n\n- A mass edit or an empty Ironic\
          \ cut off four servers on each switch.\n- A bond could be changed or undone\
          \ on one switch of a pair alone, or be planned from a part of its members.\n\
          - An old export in a new file, or an Ironic that was rebuilt with the old\
          \ UUIDs, counted as a tear-down.\n- Servers on unmarked ports of the default\
          \ VLAN or a phase network were moved without a word.\n- A baseline's line\
          \ was no loss. It is now, unless it is known to be harmless, and so is a\
          \ larger ``irb`` MTU on\n  Junos.\n- A gateway's MTU was lowered, and its\
          \ filters narrowed, under running servers. One without an MTU took a switch's\n\
          \  jumbo default.\n- A node named ``idle`` took every idle port into its\
          \ quarantine.\n- A port that showed only a stranger was imported. ``verify``\
          \ now reports it.\n- Two switches whose addresses were swapped were not\
          \ told apart by the IDs in Ironic's links.\n- On Open vSwitch, a task with\
          \ ``delegate_to`` ran on that other host. It is now refused.\n- ``render``\
          \ could delete or spoil ``dnsmasq.conf``, and with ``rackwire_nodes`` left\
          \ other nodes out of the\n  switches' files.\n- On nodes, ``ifup`` dropped\
          \ other people's DNS servers, and a reboot dropped static addresses beside\
          \ DHCPv6.\n"
        - "A run could succeed wrongly:\n\n- It called its change final while someone's\
          \ pending EOS session or candidate could undo it.\n- A server was put on\
          \ a VLAN that is suspended, shut, private or for mirroring, or on a port\
          \ that translates or\n  stacks tags. These `traps <docs/switches.md#traps>`__\
          \ are now heeded on every family, and so are NX-OS's tagged\n  native VLAN\
          \ and VTP.\n- The OpenConfig driver did not save on NX-OS, IOS-XE and EOS,\
          \ miscounted some devices' MTU, and left a lock that\n  could keep a timer\
          \ from going back. A real NETCONF parser refused its requests.\n- A statement\
          \ that Junos marks as ignored was taken to be in force.\n- Credentials that\
          \ may not see every node gave no warning. ``verify`` now fails if they see\
          \ none.\n- ``verify`` passed a named node whose gateway was missing or wrong,\
          \ that is to boot and has no link, or that is in\n  maintenance with other\
          \ VLANs than Ironic's. It said \"can talk\" of a node whose switch has no\
          \ way out, passed a\n  switch whose uplinks were all unswitched and had\
          \ no address, and overrated the MTU of a tagged Junos uplink.\n"
        - "Taking a change back could do harm:\n\n- A rollback brought up a port that\
          \ someone had shut during the run.\n- The journal lost entries in a shared\
          \ folder or when an append failed, and ``rackwire_undo=last`` then took\n\
          \  another change. After a gap, ``last`` is now refused.\n- Some lines went\
          \ with a removed port-channel without a word. Each is now named.\n"
        - '``undo`` refuses a null ``rackwire_changes``, which is how ansible-core
          2.19 reads an empty answer from AWX. It used to take back the journal''s
          last change.'
      major_changes:
        - '`A check of your switches <docs/check.md>`__. The playbook ``check_switches``
          tries every read, without Ironic and without a change. It reports the model,
          the login''s rights, traps, what pairs, gateways and LLDP lack, and how
          the switch rolls back and saves. ``rackwire_capture_dir`` keeps the parts
          of the answers that the drivers read.'
        - '`Community SONiC <docs/sonic.md>`__, with ``rackwire_driver: sonic`` or
          the INI driver ``netmiko_sonic``: ports, bonds, MCLAG, gateways with relay,
          VNIs, VRFs and rails. It is tested on a simulated switch.'
        - '`Consent by node <docs/safety.md>`__, with ``rackwire_allow_loss``. A node
          without consent is held back on all of its switches, and everything else
          goes ahead. Check mode shows its diff, and the flag. ``rackwire_shared_vlans``
          lists the VLANs that several tenants may have.'
        - '`Fragments <docs/ownership.md>`__, for a tool such as AVD that replaces
          whole configurations. With ``rackwire_fragment_dir``, each run writes all
          that is ours on a switch to a file for that tool to append, and puts right
          what an old one has brought back.'
        - '`NetBox <docs/netbox.md>`__. With ``rackwire_netbox_url``, ``rackwire_fill_links``
          takes links from its cables, and ``verify`` compares it with Ironic and
          LLDP. The playbook ``update_netbox`` records our ports in it. Only those
          runs need pynetbox.'
        - '`Port classes <docs/classes.md>`__. ``rackwire_port_classes`` gives the
          ports that a selector picks their own baseline, or a network that they keep
          in every phase and through a quarantine, as a BMC needs.'
        - '`Quarantines <docs/howto.md#quarantine-a-node>`__ have the playbooks ``quarantine``
          and ``lift_quarantine``. A quarantine is now also recorded in Ironic, and
          follows its node to a new NIC, port or switch.'
        - '`Routed rails <docs/rails.md>`__, on EOS, NX-OS and Junos: a network with
          ``routed: true`` gives each link a /31 or a /127, and a routed port in its
          tenant''s VRF. The node''s files send each rail''s traffic by its own NIC.'
        - '`Tenants over EVPN <docs/tenants.md>`__, on EOS, NX-OS and Junos, also
          in a ``mac-vrf``. With ``rackwire_tenants``, ``rackwire_vni_base``, ``rackwire_vnis``
          and ``rackwire_route_target``, a leaf gets the VNIs, VRFs and anycast gateways
          that its ports need. ``verify`` compares the leaves, and ``import_switches``
          proposes the variables.'
        - '`Translated tags <docs/tags.md>`__, on EOS, NX-OS, IOS-XE, Junos and Open
          vSwitch: a subport may have any ``segmentation_id``, and ``extra`` and single
          operations take ``vlan_translation``.'
      minor_changes:
        - A VLAN that a run makes is named after the fabric. ``rackwire_prune_vlans``
          removes those that nothing uses.
        - A baseline may hold the lines for lossless Ethernet, on Junos also an interface's
          ``class-of-service``. Where there is a baseline, a Junos port-channel that
          is removed takes such statements with it.
        - A legacy Junos switch gets ``dhcp-relay`` for both IP versions, and a shared
          IPv6 gateway on Junos gets ``virtual-router-only``.
        - A missing collection stops only the switches that need it, and the error
          gives the command that installs it.
        - A network may have a ``tenant``, a ``vni`` and a ``route_target``. Two tenants
          may use one prefix, and selectors see ``tenant``.
        - A node that was redeployed between two runs needs no flag, if it has a new
          tenant or ``instance_uuid``.
        - A task that fails for a reason of the collection's own, such as an Ironic
          that cannot be reached, reports that problem's code, and no longer ``task-failed``.
        - A task that takes over ten seconds prints ``progress:`` lines on standard
          error. They say what it waits for, and which switch or node it has got to.
        - A tenant's first VNI, and a link from NetBox that no switch confirms, wait
          until every switch is read, but for those in ``rackwire_unread_switches``.
        - Each link of a node has its own segment, so its links may go to different
          leaves.
        - Junos needs no collection of Juniper's, so it works with ``ansible`` 14
          and 15, which have none. Its ``ansible_network_os`` may be ``juniper.device.junos``
          or ``junipernetworks.junos.junos``, whichever is installed. The INI inventory
          gives the former, unless ``junipernetworks.junos`` 11.0 or older is installed.
        - Ports that ``rackwire_phase`` has moved stay so until the node's state changes,
          or for an hour.
        - 'Runs are much `faster <docs/performance.md>`__, and a switch''s share of
          a run does not grow with the fleet. They start no persistent connection,
          so ``ansible_buffer_read_timeout``, ``persistent_log_messages`` and ``meta:
          reset_connection`` do not affect them, and a killed run''s session ends
          at once. Warnings of the connection plugins now show.'
        - The AWX example asks for every consent that a playbook takes, and has a
          template for ``history``.
        - The folder ``docs/reference`` has every variable, problem code, metric and
          baseline line, generated from the code. Each code now says what to do about
          it.
        - The how-tos cover a BMC and a replaced NIC.
        - The lab replays captures, and serves a cabled pair, with ``python -m tests.lab
          replay`` and ``pair``.
        - The lookup ``switch_hosts`` gives a play the switches, and makes an inventory
          without any an error.
        - The report shows tenants, VNIs, and the nodes that were held back, with
          the consent that would let each go. Its JSON gains ``tenants``, ``vnis``
          and ``held_back``, and is still version 1.
        - The summary shows each problem's code in brackets, between its message and
          its hint.
        - With ``rackwire_nodes``, a run works only on those nodes' switches.
        - '``native_vlan: none`` asks for a trunk with no untagged VLAN, in ``extra``,
          a profile''s link, a phase network or a single operation. ``import_switches``
          copies such trunks, and an undo puts a parked native VLAN back.'
        - '``undo`` can take back two changes of one port, the latest first.'
        - '``verify`` quotes a port''s state and a pair''s inconsistency. An error-disabled
          port is now ``port-stopped``, not ``no-link``.'
      release_summary: 'The defaults are now `safe <docs/safety.md>`__: no running
        server loses anything without consent, and no port gains

        another tenant''s VLAN. This release also adds tenants over EVPN, SONiC, NetBox,
        and a check of your switches.


        To upgrade from 0.2.0, take the steps below in order. What is in bold is for
        everyone. Each point under it begins

        with whom it concerns.

        '
      security_fixes:
        - A diff could show a secret in a line that did not change.
        - A file that was replaced, such as the report, lost its mode and its link.
        - A server that was rented again got its former tenant's VLAN, and so could
          an undo, a single operation, an import or an edit through Ironic's driver.
        - An EOS member that falls back from LACP landed on VLAN 1.
        - An ended deployment's VLANs stayed on a port whose node had an error, whose
          link was cleared, or that someone had reconfigured. The port is now released,
          or else shut. One whose marker was erased is an error.
        - An undo could give a port's former VLANs to another tenant's server, or
          bring a quarantined one up, after cables had moved.
        - On NX-OS, a description with a semicolon could start a second command.
        - Open vSwitch refused a change of very many ports, so that none of them was
          released.
        - Two runs at once on a switch without a lock could put two bonds in one port-channel.
        - Under ``--limit``, or by Ironic's driver, a new half of an MLAG or vPC could
          get an ID or a port-channel number that the peer had for another server.
          The peer is now read first.
        - With ``ansible.netcommon`` 8.5 or later and paramiko, an unknown host key
          was trusted. It is now refused, unless you set ``ANSIBLE_HOST_KEY_AUTO_ADD``.
          ``ansible_paramiko_proxy_command``, which was ignored there, works again.
        - With ``rackwire_port_id_re_sub``, a list of ports, such as a policy's, ignored
          an entry in LLDP's spelling.
    fragments:
      - 0.3.0.yml
      - ansible.yml
      - reference.yml
      - ux.yml
    modules:
      - description: Record in Ironic which nodes are quarantined.
        name: ironic_quarantine
        namespace: ''
      - description: Begin an update of NetBox.
        name: netbox_info
        namespace: ''
      - description: Write the settings of our switch ports to NetBox.
        name: netbox_interfaces
        namespace: ''
      - description: The part of node\_network that runs on the node.
        name: node_network_step
        namespace: ''
      - description: Try every read on a switch, and say what would not work.
        name: switch_check
        namespace: ''
      - description: Choose the switches that a run for the nodes in rackwire\_nodes
          leaves out.
        name: switch_choice
        namespace: ''
      - description: Read our ports on a switch, for NetBox.
        name: switch_netbox_info
        namespace: ''
      - description: Read what a switch shows of the nodes in rackwire\_nodes.
        name: switch_node_info
        namespace: ''
      - description: Give a switch the VNIs that an operation has given the other
          of its pair.
        name: switch_peer
        namespace: ''
      - description: Gather what the switches of a run have shown, for all of them.
        name: switch_surveys
        namespace: ''
    plugins:
      lookup:
        - description: The hosts of a play on the switches.
          name: switch_hosts
          namespace: null
    release_date: '2027-01-02'
  0.2.0:
    changes:
      breaking_changes:
        - "**Step 1. Before you upgrade.**\n\n- Wait until no node is between phases.\
          \ 0.2.0 takes a port that 0.1.0 left on a phase network for a tenant's port,\n\
          \  until its next change. Moving it to the tenant's VLANs would count as\
          \ a loss, and if its node became\n  ``manageable``, the port would stay\
          \ where it is, with a warning.\n- On IOS, let the login run ``show archive\
          \ config rollback timer``, ``show startup-config`` and\n  ``show vlan internal\
          \ usage``. On Junos, allow ``get-commit-information`` and ``get-route-engine-information``.\n\
          - If your Ironic credentials are scoped to a project, get `some that see\
          \ every node\n  <docs/ironic.md#credentials>`__. Otherwise the ports of\
          \ deleted nodes are no longer released.\n"
        - "**Step 2. Upgrade every controller and Ironic's driver together.** A port\
          \ on a phase network now has ``phase=`` in\nits `marker <docs/formats.md#markers>`__.\
          \ 0.1.0 cannot read that, and leaves such a port alone.\n\n- If you install\
          \ with ``ansible-galaxy``, install ``meta/requirements.txt`` again, and\
          \ rebuild any execution\n  environment. Routed networks now need the Python\
          \ library netaddr. ``pip install`` brings it by itself.\n- Give everyone\
          \ the same ``rackwire_journal_dir``. Changes are now recorded in `a journal\n\
          \  <docs/history.md#the-journal>`__, by default under ``~/.ansible/rackwire``.\n\
          - If a script reads the summary, have it read the results' keys or `the\
          \ JSON report\n  <docs/formats.md#the-json-report>`__ instead. The summary\
          \ is now plain lines, in new words.\n"
        - "**Step 3. If you use** ``apply_nodes``, expect these:\n\n- With the nmstate\
          \ provider, every change after the first needs ``rackwire_allow_restart``.\n\
          - The next run writes `files <docs/nodes.md#files-on-a-node>`__ that keep\
          \ cloud-init and NetworkManager from\n  undoing its work. With ifcfg, it\
          \ also puts back a DNS server that is missing from ``resolv.conf``.\n"
      bugfixes:
        - "A run could cut off a running server:\n\n- ``rackwire_max_resets`` missed\
          \ some losses. It now also counts a lower MTU, a change of untagged VLAN\
          \ or bond, a\n  lost gateway, a tenant's port whose VLAN is also a phase\
          \ network's, and a tear-down that only an export over an\n  hour old shows.\n\
          - Settings under a wrong key of ``extra`` released the port. They are now\
          \ an error.\n- A tenant's port was released when its node was in ``enroll``,\
          \ ``verifying`` or ``manageable``, when Ironic\n  answered 404 to credentials\
          \ that see only one project, or when Ironic had made that port anew without\
          \ its cable.\n- A bond member with a wrong ``switch_id`` was released. A\
          \ node with an error now keeps its ports on every switch.\n- A mistyped,\
          \ shrunken or missing subnet rewrote or deleted its gateway, which now stays\
          \ while a node needs it.\n  Ports no longer move to a subnet's new VLAN\
          \ if its gateway cannot move too.\n- The wrong switch was changed when two\
          \ addresses were swapped.\n- The uplink guard missed neighbours on older\
          \ IOS, whose LLDP detail names no port.\n- Several conditions rolled the\
          \ whole switch back, or left a server without its network. They now stop\
          \ just one\n  node: a VTP 3 server that is not the primary, a VLAN in internal\
          \ use or past the limit, too many port-channels,\n  ``vlan dot1q tag native``,\
          \ routing instances, and a member whose unit is named elsewhere.\n- With\
          \ ``rackwire_ironic_shards``, addresses that other shards' nodes hold were\
          \ given out again.\n- ``site`` configured a node whose ports it had skipped,\
          \ as it does in maintenance.\n- A misspelt policy or guard variable was\
          \ ignored. It is now an error.\n"
        - "A run could succeed wrongly:\n\n- While a rollback timer was pending, a\
          \ run reported \"nothing to change\", and the timer then undid the change.\n\
          - If ``configure confirm`` was refused, the change was saved and reported\
          \ as ``applied``. It is now rolled back.\n- Unsaved VLANs, uplink VLANs\
          \ and removals were not saved. A run that only has to save now needs\n \
          \ ``rackwire_approved_plan`` like any other, and ``verify`` fails until\
          \ it has saved.\n- Junos commits were not synchronized to a backup routing\
          \ engine.\n- A half-built bond is now an error in every run in which the\
          \ other switch of its pair fails. After an IOS session\n  has dropped in\
          \ mid-change, the next run finishes the job without any flag.\n- A run did\
          \ nothing if ``rackwire_switch_group`` matched no host, or under ``--limit``\
          \ without the group\n  ``switches``.\n- An answer that could not be read\
          \ was taken to mean \"nothing found\".\n- If Ironic could not be read, the\
          \ report and ``problems.json`` went on showing the last run.\n- ``disable_port``\
          \ by node could leave a cable up, and a quarantine did not follow its NIC\
          \ to another port.\n"
        - "On nodes:\n\n- With nmstate, a change was reported as live although it\
          \ restarted interfaces.\n- DNS, SLAAC, and other people's routes and addresses\
          \ were lost. They now stay. If one cannot, or if a VLAN that\n  others use\
          \ would go, the diff says so and the change needs ``rackwire_allow_restart``.\n\
          - If a node with systemd reboots before its change is confirmed, it now\
          \ comes up with its previous configuration.\n- New DNS servers are refused\
          \ if ``resolv.conf`` is a link to a generated file.\n- The provider ``auto``\
          \ now keeps the provider that is in use.\n- A NIC now gives up its address\
          \ when it joins a bond or a bridge.\n- The ``os_net_config`` filter now\
          \ keeps metrics and search domains, and warns of what it leaves out.\n"
      major_changes:
        - '`Arista EOS <docs/eos.md>`__ and `Cisco NX-OS <docs/nxos.md>`__, with `MLAG
          and vPC <docs/pairs.md>`__. They need the collections ``arista.eos`` and
          ``cisco.nxos``.'
        - '`Baselines <docs/baselines.md>`__ put your own lines, such as BPDU guard,
          on every port and port-channel. See ``rackwire_port_lines`` and ``rackwire_portchannel_lines``.'
        - '`History and undo <docs/history.md>`__ show who changed a port, and take
          a change back. ``rackwire_ticket`` records why.'
        - '`Importing <docs/import.md>`__: ``import_switches`` copies a live rack''s
          settings into Ironic. Until you import them, each run says how many ports
          are unmanaged.'
        - '`Open vSwitch <docs/ovs.md>`__ and `OpenConfig over NETCONF <docs/openconfig.md>`__,
          which you choose with ``rackwire_driver``.'
      minor_changes:
        - An entry with an unknown driver in a switch INI file is left out with a
          warning. It used to stop the whole file.
        - Every loss to a running server is a warning that names the node, the port,
          and its settings before and after. A refused plan still shows its diff and
          its digest.
        - Every problem has a stable ``code``, and names its ``switch`` and ``port``
          if it has them.
        - Ironic's ``hybrid`` mode is accepted, and so is ``lag_name`` on a bond's
          member.
        - On a VXLAN leaf, a run warns of a VLAN that has no VNI.
        - Runs are faster, above all on NETCONF, where each task now has a session
          of its own, and with long rows of moved cables or trunks of thousands of
          VLANs.
        - The AWX example has templates for import and undo.
        - The manual has `a tutorial <docs/tutorial.md>`__, more how-tos, and a page
          for each switch family.
        - 'The report can also be JSON or Prometheus metrics: give ``rackwire_report_file``
          a name that ends in ``.json`` or ``.prom``, or a list of names. The HTML
          page marks only the port that is at fault.'
        - The summary says what happens to each port. Similar problems share one line,
          and errors come last.
        - Unknown ``key=value`` words in a marker are kept and ignored, so that later
          releases can add some.
        - With ``rackwire_adopt``, a Junos port is taken out of its interface range
          or group.
        - '``rackwire_manage_vlans: false`` is for sites where something else owns
          the VLANs.'
        - '``rackwire_switch_id`` accepts ranges of MACs.'
        - '``render`` writes ``dhcp/dnsmasq.conf``, for the DHCP server that the leaves
          relay to.'
        - '``verify`` with ``rackwire_nodes`` prints the state of each NIC, and fails
          if the node cannot talk. It also compares the two halves of a bond across
          a pair.'
      release_summary: 'This release adds four switch families, an import for racks
        that are already running, baselines, and history with

        undo. It also corrects several ways in which 0.1.0 could cut off a running
        server without saying so.

        '
    fragments:
      - 0.2.0.yml
    modules:
      - description: Write into Ironic the settings that the switches have.
        name: ironic_import
        namespace: ''
      - description: Work out what an import would write to Ironic.
        name: ironic_import_draft
        namespace: ''
      - description: Read the journal of changes.
        name: journal_info
        namespace: ''
      - description: Print a run's summary, or fail its host.
        name: summary
        namespace: ''
      - description: Read a switch for an import, or try the import on it.
        name: switch_import_info
        namespace: ''
      - description: Read and plan a switch before any changes, for the other switches.
        name: switch_pair_info
        namespace: ''
    release_date: '2026-12-31'
  0.1.0:
    changes:
      release_summary: The first release.
    fragments:
      - 0.1.0.yml
    modules:
      - description: Write the fabric's intent to files.
        name: intent_files
        namespace: ''
      - description: Compare Ironic's cabling with what the switches see.
        name: ironic_cabling
        namespace: ''
      - description: Read nodes, ports and portgroups from Ironic.
        name: ironic_info
        namespace: ''
      - description: Allocate the nodes' addresses, and store them in Ironic.
        name: ironic_nodes
        namespace: ''
      - description: Work out each node's os\-net\-config file.
        name: node_intents
        namespace: ''
      - description: Apply an os\-net\-config file on a node, safely.
        name: node_network
        namespace: ''
      - description: Ping gateways from a node, at full MTU.
        name: node_probe
        namespace: ''
      - description: Work out what each node should be able to reach.
        name: node_probes
        namespace: ''
      - description: Sum up a run.
        name: report
        namespace: ''
      - description: Answer the ironic\-networking service's calls on a switch.
        name: switch_calls
        namespace: ''
      - description: Make a switch match Ironic.
        name: switch_config
        namespace: ''
      - description: Check a switch against Ironic, and change nothing.
        name: switch_info
        namespace: ''
      - description: List the inventory's switches with their chassis IDs.
        name: switch_list
        namespace: ''
      - description: Single operations on ports and port\-channels.
        name: switch_ports
        namespace: ''
    plugins:
      inventory:
        - description: Ironic's nodes, with their addresses.
          name: ironic
          namespace: null
        - description: Switches from the INI files of Ironic's networking service.
          name: switch_ini
          namespace: null
    release_date: '2026-12-25'
