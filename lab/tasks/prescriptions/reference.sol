// SPDX-License-Identifier: MIT
pragma solidity ^0.8.20;

contract Prescriptions {
    struct Prescription {
        address doctor;
        address patient;
        address pharmacy;
        bool revoked;
        uint256 interval;
        uint256 nextFillAt;
        uint256 expiry;
    }

    address public immutable admin;
    uint256 public prescriptionCount;
    mapping(address => bool) public isDoctor;
    mapping(address => bool) public isPharmacy;
    mapping(uint256 => uint256) public fillsLeft;
    mapping(uint256 => Prescription) private prescriptions;

    modifier onlyAdmin() {
        require(msg.sender == admin, "Not the admin");
        _;
    }

    constructor() {
        admin = msg.sender;
    }

    function addDoctor(address account) external onlyAdmin {
        isDoctor[account] = true;
    }

    function addPharmacy(address account) external onlyAdmin {
        isPharmacy[account] = true;
    }

    function prescribe(address patient, uint256 refills, uint256 interval) external {
        require(isDoctor[msg.sender], "Not a doctor");
        uint256 id = ++prescriptionCount;
        Prescription storage prescription = prescriptions[id];
        prescription.doctor = msg.sender;
        prescription.patient = patient;
        prescription.interval = interval;
        prescription.expiry = block.timestamp + 180 days;
        fillsLeft[id] = refills + 1;
    }

    function choosePharmacy(uint256 id, address pharmacy) external {
        require(msg.sender == prescriptions[id].patient, "Not the patient");
        require(isPharmacy[pharmacy], "Not a pharmacy");
        prescriptions[id].pharmacy = pharmacy;
    }

    function dispense(uint256 id) external {
        Prescription storage prescription = prescriptions[id];
        require(msg.sender == prescription.pharmacy, "Not the chosen pharmacy");
        require(!prescription.revoked, "Revoked");
        require(block.timestamp < prescription.expiry, "Expired");
        require(fillsLeft[id] > 0, "Used up");
        require(block.timestamp >= prescription.nextFillAt, "Too soon");
        fillsLeft[id] -= 1;
        prescription.nextFillAt = block.timestamp + prescription.interval;
    }

    function revoke(uint256 id) external {
        require(msg.sender == prescriptions[id].doctor, "Not the prescriber");
        prescriptions[id].revoked = true;
    }
}
