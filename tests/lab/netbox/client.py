"""Fill the lab's NetBox, and look into it."""

import requests

from tests.lab.netbox.programs import postgresql, run

_FILLED = (
    "core_objectchange dcim_cable dcim_cablepath dcim_cabletermination dcim_device dcim_frontport dcim_interface "
    "dcim_interface_tagged_vlans dcim_macaddress dcim_portmapping dcim_rack dcim_rearport dcim_virtualchassis "
    "ipam_vlan ipam_vlangroup"
)


class NetBox:
    def __init__(self, url, token, environment):
        self.url, self.token = url, token
        self._environment = environment
        self._session = requests.Session()
        self._session.trust_env = False
        self._session.headers["Authorization"] = f"Bearer {token}"
        self._kept = {}

    def call(self, method, path, body=None, *, timeout=300, **query):
        response = self._session.request(method, f"{self.url}/api/{path}/", json=body, params=query, timeout=timeout)
        if not response.ok:
            raise requests.HTTPError(f"{method} {path}: {response.status_code} {response.text}")
        return response.json() if response.content else None

    def add(self, path, **fields):
        return self.call("POST", path, fields)

    def find(self, path, **filters):
        return self.call("GET", path, limit=1000, **filters)["results"]

    def edit(self, record, **fields):
        return self.call("PATCH", record["url"].partition("/api/")[2].rstrip("/"), fields)

    def site(self, slug="ams"):
        return self._once("dcim/sites", name=slug.upper(), slug=slug)

    def device(self, name, site="ams", **fields):
        maker = self._once("dcim/manufacturers", name="Lab", slug="lab")
        kind = self._once("dcim/device-types", model="Box", slug="box", manufacturer=maker)
        role = self._once("dcim/device-roles", name="Any", slug="any")
        return self.add("dcim/devices", name=name, site=self.site(site), device_type=kind, role=role, **fields)

    def interfaces(self, device, *names, **fields):
        bodies = [{"device": device["id"], "name": name, "type": "25gbase-x-sfp28", **fields} for name in names]
        return self.call("POST", "dcim/interfaces", bodies)

    def vlans(self, *tags, **fields):
        return self.call("POST", "ipam/vlans", [{"vid": tag, "name": f"v{tag}", **fields} for tag in tags])

    def vlan_group(self, slug, scope_type, scope_id):
        return self.add("ipam/vlan-groups", name=slug, slug=slug, scope_type=scope_type, scope_id=scope_id)["id"]

    def cable(self, one, other, status="connected"):
        """Between two records of interfaces, front ports or rear ports."""

        def end(record):
            kind = record["url"].split("/")[-3].replace("-", "").removesuffix("s")
            return [{"object_type": f"dcim.{kind}", "object_id": record["id"]}]

        return self.add("dcim/cables", a_terminations=end(one), b_terminations=end(other), status=status)

    def panel(self, name):
        """A patch panel's front port, and the rear port behind it."""
        common = {"device": self.device(name)["id"], "name": "1", "type": "lc"}
        rear = self.add("dcim/rear-ports", **common)
        mapping = {"position": 1, "rear_port": rear["id"], "rear_port_position": 1}
        return self.add("dcim/front-ports", rear_ports=[mapping], **common), rear

    def copy_interface(self, interface, times):
        self.sql(
            f"CREATE TEMPORARY TABLE copies AS SELECT each.* FROM dcim_interface each, generate_series(1, {times:d}) "
            f"WHERE id = {interface['id']:d};"
            "UPDATE copies SET id = nextval(pg_get_serial_sequence('dcim_interface', 'id'));"
            "UPDATE copies SET name = 'copy' || id; INSERT INTO dcim_interface SELECT * FROM copies"
        )

    def sql(self, statement):
        """For what the API would take minutes to do."""
        return run(postgresql("psql"), "--set=ON_ERROR_STOP=1", "--command", statement, "netbox", env=self._environment)

    def clear(self):
        """Sites, and the one type and role of device, stay."""
        self.sql("SET session_replication_role = replica;" + "".join(f"DELETE FROM {n};" for n in _FILLED.split()))

    def _once(self, path, **fields):
        if (path, fields["slug"]) not in self._kept:
            self._kept[path, fields["slug"]] = self.add(path, **fields)["id"]
        return self._kept[path, fields["slug"]]
