"""A Qt form with each kind of masked field. The first has the keyboard."""

from PyQt5 import QtWidgets  # type: ignore[import-not-found]

Edit = QtWidgets.QLineEdit

application = QtWidgets.QApplication([])
window = QtWidgets.QWidget(windowTitle="Masked")
form = QtWidgets.QFormLayout(window)
for mode in (Edit.Password, Edit.NoEcho, Edit.PasswordEchoOnEdit):
    form.addRow("PIN", Edit("hunter2", echoMode=mode))
token = QtWidgets.QComboBox(editable=True)
token.setEditText("hunter2")
count = QtWidgets.QSpinBox(maximum=9999, value=4711)
for label, holder in (("Token", token), ("Count", count)):
    holder.findChild(Edit).setEchoMode(Edit.Password)
    form.addRow(label, holder)
form.addRow("User", Edit("ada"))
window.show()
application.exec()
