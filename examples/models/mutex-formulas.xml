<?xml version="1.0" encoding="UTF-8"?>
<property-set xmlns="http://mcc.lip6.fr/">
  <property>
    <id>most-busy</id>
    <formula><place-bound><place>busy</place></place-bound></formula>
  </property>
  <property>
    <id>CTL-can-always-enter</id>
    <formula>
      <all-paths><globally><exists-path><finally>
        <is-fireable><transition>enter</transition></is-fireable>
      </finally></exists-path></globally></all-paths>
    </formula>
  </property>
</property-set>
