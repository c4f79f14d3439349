---
# Copy this, fill it in, and encrypt it with ansible-vault.
fabric_image: registry.example.com/network/fabric-ee:1
fabric_repository: https://git.example.com/network/fabric.git
ironic_login: {url: "https://ironic.example.com:6385", username: netops, password: change-me}
# Only with rackwire_netbox_url.
netbox_login: {token: change-me}
switch_login: {username: netops, password: change-me, become_password: change-me}
node_login: {username: cloud-user, password: change-me}
