<?xml version="1.0" encoding="utf-8"?>
<nta>
<declaration>typedef struct { int[0,3] n; bool b[2]; } pair_t; pair_t p; broadcast chan go;
int twice(int &amp;v) { int i; while (i &lt; 2) { v++; i += 1; } return v; }</declaration>
<template><name>T</name><parameter>const int id</parameter><declaration>clock x;</declaration>
<location id="a"><name>idle</name><label kind="invariant">x &lt;= 5</label></location>
<location id="b"><name>busy</name><committed/></location><init ref="a"/>
<transition><source ref="a"/><target ref="b"/><label kind="select">k : int[0,1]</label>
<label kind="guard"><![CDATA[x > 1 && !p.b[k]]]></label><label kind="synchronisation">go!</label>
<label kind="assignment">x = 0, p.n = id</label></transition></template>
<system>A = T(1); system A;</system>
<queries><query><formula>E&lt;&gt; A.busy</formula></query><query><formula>A.idle --&gt; A.busy</formula></query></queries>
</nta>
