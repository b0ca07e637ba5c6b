// hone verify examples/models/hoist.sysml --scope Site::Hoist --free load
// hone verify examples/models/hoist.sysml --scope Site::Kit
// hone verify examples/models/hoist.sysml --scope Site::Control
package Site {
    private import ISQ::*;
    private import SI::*;

    calc def Weight { in m : MassValue; m * 9.81 [m / s ** 2] }

    part def Hoist {
        attribute load : MassValue = 200 [kg];
        attribute hook : MassValue = 12500 [g];
        attribute lifted : MassValue = load + hook;
        assert constraint rated { lifted <= 0.5 [t] }
    }

    requirement def RopeHolds {
        subject hoist : Hoist;
        assume constraint { hoist.load >= 0 [kg] }
        require constraint margin { 3 * Weight(hoist.lifted) <= 20 [kN] }
    }

    part def Motor { attribute power : PowerValue; attribute supply : Integer; }
    part def Kit {
        variation part motor : Motor {
            variant part small { :>> power = 800 [W]; :>> supply = 230; }
            variant part large { :>> power = 2.2 [kW]; :>> supply = 400; }
        }
        variation attribute mains : Integer { variant attribute single = 230; variant attribute three = 400; }
        variation attribute speed : SpeedValue {
            variant attribute slow = 6 [m / min];
            variant attribute fast = 15 [m / min];
        }
        assert constraint plugsIn { motor.supply == mains }
        assert constraint lifts { motor.power >= Weight(500 [kg]) * speed }
    }

    state def Control {
        attribute heat : Integer := 0;
        entry; then idle;
        state idle;
        accept raise do assign heat := heat + 1 then lifting;
        accept after 60 [s] do assign heat := 0 then idle;
        state lifting;
        accept stop then idle;
        assert constraint cool { heat <= 2 }
    }
}
